export function number(x, digits = 4) {
  const size = Math.abs(x);
  const plain = size === 0 || (size >= 1e-4 && size < 1e6);
  const text = plain ? String(Number(size >= 10 ** digits ? x.toFixed() : x.toPrecision(digits))) : x.toExponential(Math.min(digits - 1, 2));
  return text.replace(/\.?0+e/, "e").replace("e+", "e").replaceAll("-", "−");
}

// factor is a number that may follow a sign.
export const factor = (x) => (x < 0 ? `(${number(x)})` : number(x));

// abridge joins up to so many terms, and marks that there are more.
export const abridge = (terms, between, most) => (terms.length > most ? [...terms.slice(0, most - 1), "…"] : terms).join(between);

export const vector = (values, most = 3) => (values.length === 1 ? number(values[0]) : `(${abridge(values.map((x) => number(x)), ",\u00a0", most)})`);

export const count = (n) => n.toLocaleString("en");
