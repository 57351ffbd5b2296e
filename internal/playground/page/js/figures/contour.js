import { polyline, scale } from "./axes.js";

// contour outlines where a square grid of values over a box is above a level, by marching squares.
// The grid is given a low border, so that every outline closes, just outside the box.
export function contour(values, level, box) {
  const n = Math.sqrt(values.length);
  const [x, y] = [scale([0, n - 1], [box.x, box.x + box.width]), scale([0, n - 1], [box.y + box.height, box.y])];
  const height = (i, j) => (i < 0 || j < 0 || i >= n || j >= n ? -Infinity : values[j * n + i] - level);
  const crossing = ([i, j], [k, l]) => { // from a corner above the level to one that is not
    const share = height(k, l) === -Infinity ? 0.9 : height(i, j) / (height(i, j) - height(k, l));
    return { key: (j + l + 2) * 4 * n + i + k + 2, place: [x(i + share * (k - i)), y(j + share * (l - j))] };
  };

  const next = new Map();
  for (let j = -1; j < n; j++) {
    for (let i = -1; i < n; i++) {
      const high = (height(i, j) > 0) + (height(i + 1, j) > 0) + (height(i + 1, j + 1) > 0) + (height(i, j + 1) > 0);
      if (high % 4 === 0) continue;
      const corners = [[i, j], [i + 1, j], [i + 1, j + 1], [i, j + 1]];
      const corner = (c) => corners[c % 4];
      const above = (c) => height(...corner(c)) > 0;
      for (let enter = 0; enter < 4; enter++) {
        if (above(enter) || !above(enter + 1)) continue;
        let leave = enter + 1;
        while (above(leave + 1)) leave++;
        next.set(crossing(corner(enter + 1), corner(enter)).key, crossing(corner(leave), corner(leave + 1)));
      }
    }
  }

  let path = "";
  for (let [key] of next) {
    const loop = [];
    while (next.has(key)) {
      const to = next.get(key);
      next.delete(key);
      loop.push(to.place);
      key = to.key;
    }
    path += `${polyline(loop)}z`;
  }
  return path;
}
