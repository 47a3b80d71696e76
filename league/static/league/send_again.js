// Sends a form again once the server has said that it was busy and stored nothing.
const form = document.querySelector("form[data-seconds]");
if (form) {
  const [send, stop, next] = ["button#send", "button#stop", "span#next"].map((one) => document.querySelector(one));
  // Spread out, so that everyone who was turned away doesn't come back at the same instant.
  const timer = setTimeout(() => send.click(), 1000 * form.getAttribute("data-seconds") * (1 + Math.random() / 3));
  const halt = (text) => {
    clearTimeout(timer);
    stop.hidden = true;
    next.textContent = text;
  };
  stop.hidden = false;
  next.textContent = "Leave it open, and it is sent again by itself.";
  stop.addEventListener("click", () => halt("It waits until you send it."));
  form.addEventListener("submit", () => {
    halt("Sending…");
    // A second press could store it twice.
    send.disabled = true;
  });
}
