// Every page works without this. It only saves a click here and there.
for (const form of document.querySelectorAll("form[data-instant]")) {
  form.addEventListener("change", (event) => event.target.matches("select") && form.requestSubmit());
  // Back brings the page up as it was left, with its menus set to the page that came after.
  window.addEventListener("pageshow", (event) => event.persisted && form.reset());
}
for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => window.print());
}
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - (tab.parentElement.clientWidth - tab.offsetWidth) / 2;
}
