export type Point = [second: number, value: number | null];

/** The round number at which an axis ends. Its half is round too. */
export function ceilingOf(most: number): number {
  if (most <= 0) return 1;
  const unit = 10 ** Math.floor(Math.log10(most));
  return unit * ([1, 2, 3, 4, 6, 8].find((step) => step * unit >= most) ?? 10);
}

type Scale = (value: number) => number;

export function pathOf(points: Point[], x: Scale, y: Scale): string {
  return points
    .map(([second, value], index) => {
      if (value === null) return "";
      const at = `${x(second)},${y(value)}`;
      return points[index - 1]?.[1] == null ? `M${at}h0` : `L${at}`;
    })
    .join("");
}
