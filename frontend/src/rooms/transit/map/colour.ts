const AA_CONTRAST = 4.5;
/** Where white comes this close to being readable, a slightly darker bullet keeps the line's look. */
const NEARLY = 3;

type Channels = number[];

const channelsOf = (hex: string): Channels =>
  [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

function contrastWithWhite(channels: Channels): number {
  const [red = 0, green = 0, blue = 0] = channels.map((channel) => {
    const value = channel / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  });
  return 1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05);
}

/** Readable colours for the bullet of a #RRGGBB line. A feed's own text colour may not be. */
export function bulletColours(hex: string): { background: string; color: string } {
  let channels = channelsOf(hex);
  if (contrastWithWhite(channels) < NEARLY) return { background: hex, color: "#000" };
  while (contrastWithWhite(channels) < AA_CONTRAST)
    channels = channels.map((channel) => Math.floor(channel * 0.98));
  return { background: `rgb(${channels.join(" ")})`, color: "#fff" };
}

/** Against white. The light theme's map is a little darker, and there this is 3 to 1. */
const CASING_CONTRAST = 3.6;
const PALE = 2;

/** The edge that a pale #RRGGBB line needs, to be seen in the light theme. */
export function casingColour(hex: string): string | undefined {
  let channels = channelsOf(hex);
  if (contrastWithWhite(channels) >= PALE) return undefined;
  while (contrastWithWhite(channels) < CASING_CONTRAST)
    channels = channels.map((channel) => Math.floor(channel * 0.98));
  return `light-dark(rgb(${channels.join(" ")}), transparent)`;
}

const HARM_COLOURS = ["#b9c0c9", "#f2c14e", "#f08a24", "#d93a26", "#8f1233"];

/** From grey to dark red. The stroke also widens, so that colour is not the only sign. */
export const harmColour = (weight: number): string | undefined =>
  HARM_COLOURS[
    Math.min(Math.floor(Math.sqrt(weight) * HARM_COLOURS.length), HARM_COLOURS.length - 1)
  ];
