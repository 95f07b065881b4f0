// Intervals at 95%.

const Z = 1.96;
/** Student's t for 1 to 10 degrees of freedom. */
const T = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

export type Interval = [low: number, high: number];

/** Wilson's interval for a share, which also holds when there is no success or no failure. */
export function wilson(successes: number, n: number): Interval {
  const centre = (successes + (Z * Z) / 2) / (n + Z * Z);
  const margin = (Z * Math.sqrt((successes * (n - successes)) / n + (Z * Z) / 4)) / (n + Z * Z);
  return [Math.max(0, centre - margin), Math.min(1, centre + margin)];
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Student's interval for the mean of independent values; none for fewer than two. */
export function meanInterval(values: number[]): Interval | undefined {
  const freedom = values.length - 1;
  if (freedom < 1) return undefined;
  const t = T[freedom - 1] ?? Z + 2.372 / freedom + 2.823 / freedom ** 2; // its series in 1 / freedom
  const centre = mean(values);
  const margin = t * Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / freedom);
  return [centre - margin, centre + margin];
}
