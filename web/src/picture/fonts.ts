// The fonts of the picture.

export const FONTS = 'Arial, Helvetica, "Liberation Sans", Arimo, sans-serif';

/** Those that styles.ts uses. */
const FACES = ["10px", "bold 10px", "italic 10px", "bold 12px", "bold 9px"];

/** The usual characters in each face. A browser that has laid them out has their glyphs ready. */
export function fontSpecimens(): HTMLElement[] {
  const ascii = Array.from({ length: 95 }, (_, index) => 32 + index);
  return FACES.map((face) => {
    const line = document.createElement("p");
    line.textContent = `×›${String.fromCharCode(...ascii)}`;
    line.style.cssText = `font:${face} ${FONTS};font-kerning:none;text-rendering:geometricPrecision`;
    return line;
  });
}
