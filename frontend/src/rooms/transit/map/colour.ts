const AA_CONTRAST = 4.5;

function luminance(hex: string): number {
  const channel = (at: number) => {
    const value = parseInt(hex.slice(at, at + 2), 16) / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  };
  return 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5);
}

/** White where it can be read on a #RRGGBB colour, else black. A feed's own choice may be neither. */
export const inkOn = (hex: string): string =>
  1.05 / (luminance(hex) + 0.05) >= AA_CONTRAST ? "#fff" : "#000";
