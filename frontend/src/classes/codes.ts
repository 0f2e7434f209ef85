/** In fours, to be read aloud. The server ignores the spaces. */
export const spaced = (code: string): string => code.replace(/(.{4})(?=.)/g, "$1 ");
