// Reading a player's card with the camera. Safari has no decoder of its own, so every browser uses the one in vendor/.

import { element } from "./page.js";

const LOOK_EVERY_MS = 150;
// A card fills much of the picture, and a small picture is quicker to search.
const WIDEST = 800;

// Browsers offer the camera only over HTTPS. Elsewhere the phone's own camera app does the job.
export const canScan = () => Boolean(navigator.mediaDevices);

function picture(video, canvas) {
  const scale = Math.min(1, WIDEST / video.videoWidth);
  Object.assign(canvas, { width: video.videoWidth * scale, height: video.videoHeight * scale });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.drawImage(video, 0, 0, canvas.width, canvas.height);
  return context.getImageData(0, 0, canvas.width, canvas.height);
}

// The text of the first QR code seen, or "" if the host gives up.
export async function scan() {
  const { decodeQR } = await import("./vendor/qr/decode.js");
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
  const video = Object.assign(element("video"), { srcObject: stream, muted: true, playsInline: true });
  const cancel = element("button", { class: "btn big", onclick: () => dialog.close() }, "Cancel");
  const dialog = element("dialog", { "aria-label": "Scan a card" }, video, cancel);
  const canvas = element("canvas");
  document.body.append(dialog);
  dialog.showModal();
  try {
    await video.play();
    while (dialog.open) {
      try {
        return decodeQR(picture(video, canvas));
      } catch {
        // No code is in this picture.
      }
      await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    }
    return "";
  } finally {
    for (const track of stream.getTracks()) track.stop();
    dialog.remove();
  }
}
