/** What a canvas or an image shows, as a data URL. It is undefined if that came from another origin, or is too large. */
export function pictureOf(element: HTMLCanvasElement | HTMLImageElement): string | undefined {
  try {
    let canvas = element as HTMLCanvasElement;
    if (element.localName === 'img') {
      const { naturalWidth: width, naturalHeight: height } = element as HTMLImageElement;
      canvas = Object.assign(document.createElement('canvas'), { width, height });
      canvas.getContext('2d')?.drawImage(element, 0, 0);
    }
    if (canvas.width * canvas.height > 16_000_000) return undefined;
    return canvas.toDataURL();
  } catch {
    return undefined;
  }
}
