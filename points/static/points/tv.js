// Swaps slides in place. Unlike the page's own refresh, it rides out a dropped connection.
// A TV's browser is never updated, so this keeps to what Chromium 79 knows.
const PATIENCE = 10000;

async function advance() {
  const slide = document.querySelector("main");
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), PATIENCE);
  try {
    const response = await fetch(slide.dataset.next, { signal: request.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const next = page.querySelector("main[data-next]");
    if (next) {
      slide.replaceWith(next);
    } else if (response.redirected || [401, 403, 404].includes(response.status)) {
      // The league went private, or the link was replaced: the names come down, and the site says why.
      slide.textContent = "";
      location.replace(slide.dataset.next);
    }
  } catch (error) {
    // The slide that is up stays up, and the next turn tries again.
  }
  clearTimeout(timer);
  wait();
}

function wait() {
  setTimeout(advance, document.querySelector("main").dataset.seconds * 1000);
}

wait();
