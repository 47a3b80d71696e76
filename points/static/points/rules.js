// Keeps the point table's preview up to date while typing. The server does the scoring, as it does without script.
const form = document.getElementById("rules-form");
let timer;
let latest = 0;

async function refresh() {
  const body = new FormData(form);
  body.set("step", "sample");
  const request = ++latest;
  const response = await fetch(location.href, { method: "POST", body }).catch(() => null);
  const page = new DOMParser().parseFromString(response?.ok ? await response.text() : "", "text/html");
  if (request !== latest) return;
  const fresh = page.getElementById("worths")?.childNodes ?? ["The preview could not be updated."];
  document.getElementById("worths").replaceChildren(...fresh);
}

if (document.getElementById("worths")) {
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, 350);
  });
}

const zone = document.querySelector("select[name=time_zone]");
if (zone?.value === "UTC" && !document.querySelector(".errorlist, .notice.bad")) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...zone.options].some((option) => option.value === own)) zone.value = own;
}
