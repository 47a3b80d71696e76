// The server takes far more as a file than as text in a box, so a large paste is sent as a file.
const pasted = document.querySelector("textarea[name=pasted]");
const LARGE_BYTES = 1_000_000;

pasted.form.addEventListener("formdata", ({ formData }) => {
  const file = new File([pasted.value], "pasted rows");
  if (file.size < LARGE_BYTES) return;
  // With nothing chosen, the browser has put in a file with no name.
  const chosen = formData.getAll("import_file").filter((one) => one.name);
  formData.delete("import_file");
  for (const one of [...chosen, file]) formData.append("import_file", one);
  formData.set("pasted", "");
});
