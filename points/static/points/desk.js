// A card that is slow to work out arrives after the page. If it doesn't, the link that stands in for it stays.
for (const card of document.querySelectorAll("[data-from]")) {
  fetch(card.dataset.from, { redirect: "error" })
    .then(async (response) => {
      if (response.ok) card.outerHTML = await response.text();
    })
    .catch(() => {});
}
