// Reading a player's card with the camera, in browsers that can. Elsewhere the phone's own camera app does it.

const LOOK_EVERY_MS = 250;

export const canScan = () => "BarcodeDetector" in window && Boolean(navigator.mediaDevices);

// The text of the first QR code seen, or "" if the host gives up.
export async function scan() {
  const detector = new BarcodeDetector({ formats: ["qr_code"] });
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
  const dialog = Object.assign(document.createElement("dialog"), { ariaLabel: "Scan a card" });
  const video = Object.assign(document.createElement("video"), { srcObject: stream, muted: true, playsInline: true });
  const cancel = Object.assign(document.createElement("button"), { className: "btn big", textContent: "Cancel" });
  cancel.onclick = () => dialog.close();
  dialog.append(video, cancel);
  document.body.append(dialog);
  dialog.showModal();
  try {
    await video.play();
    while (dialog.open) {
      const [code] = await detector.detect(video);
      if (code) return code.rawValue;
      await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    }
    return "";
  } finally {
    for (const track of stream.getTracks()) track.stop();
    dialog.remove();
  }
}
