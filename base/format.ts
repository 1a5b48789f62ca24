/** A score with its sign, as every part of jbench shows it: "+0.3219", "0.0000", "-1.2000". */
export function formatScore(score: number, decimals = 4): string {
  return `${score > 0 ? "+" : ""}${score.toFixed(decimals)}`;
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

/** "0.4 s", "12 s", "3 min 20 s", "2 h 5 min". */
export function formatDuration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

/** "50.00", or "0.8125" where the cost is small, as it is for a byte of a string. */
export function formatCost(cost: number): string {
  return cost.toFixed(cost < 10 ? 4 : 2);
}

export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
