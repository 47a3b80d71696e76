// Select2 draws a type-ahead in place of the <select>, but leaves the label behind for screen readers.
// This queues behind Django's own set-up of it. A page without jQuery has no type-ahead.
window.django?.jQuery?.(() => {
  for (const select of document.querySelectorAll("select.admin-autocomplete")) {
    const name = select.labels[0]?.textContent ?? select.name;
    for (const part of select.parentElement.querySelectorAll("[role=combobox], [role=textbox], [role=searchbox]")) {
      part.removeAttribute("aria-labelledby");
      part.setAttribute("aria-label", name);
    }
  }
});
