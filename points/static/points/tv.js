// Swaps slides in place. Unlike the page's own refresh, it rides out a dropped connection.
async function advance() {
  try {
    const response = await fetch(document.querySelector("main").dataset.next, { signal: AbortSignal.timeout(10000) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const slide = page.querySelector("main[data-next]");
    if (slide) document.querySelector("main").replaceWith(slide);
  } catch {
    // The slide that is up stays up, and the next turn tries again.
  }
  wait();
}

function wait() {
  setTimeout(advance, document.querySelector("main").dataset.seconds * 1000);
}

wait();
