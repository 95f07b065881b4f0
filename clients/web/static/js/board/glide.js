// Moves pieces smoothly from where they were to where they are.

/** How long a piece is on its way, in milliseconds. */
export const glideTime = 380;

/**
 * Notes where the pieces of a board are. Call the result once the next board is drawn.
 * @param {Parlor.Board | undefined} board
 * @param {Map<string, HTMLElement>} slots by the piece's id; drawing changes them
 */
export function prepareGlide(board, slots) {
  if (!board || matchMedia("(prefers-reduced-motion: reduce)").matches) return () => {};
  /** @type {Map<string, {look: string, box?: DOMRect}>} */
  const before = new Map();
  for (const { pieces } of board.areas) {
    for (const piece of pieces) {
      // A piece inside a pile has no slot, and starts from the top.
      const face = (slots.get(piece.id) ?? slots.get(pieces[pieces.length - 1].id))?.lastElementChild;
      before.set(piece.id, { look: look(piece), box: face?.getBoundingClientRect() });
    }
  }

  /** @param {Parlor.Board} next */
  return (next) => {
    // All are measured before any moves, so that the page is laid out once.
    const animations = next.areas
      .flatMap((area) => area.pieces)
      .map((piece) => {
        const face = slots.get(piece.id)?.lastElementChild;
        if (!face || piece.shape === "TEXT") return undefined;
        const was = before.get(piece.id);
        const moved = was?.box && departure(was.box, face.getBoundingClientRect());
        const start = moved ?? (was?.look !== look(piece) && appearing);
        return start && { face, start };
      });
    for (const { face, start } of animations.filter((each) => !!each)) {
      face.animate([{ ...start, offset: 0 }], { duration: glideTime, easing: "cubic-bezier(0.2, 0.8, 0.2, 1)" });
    }
  };
}

/** The first frame of a piece that is new, or has changed where it lies. */
const appearing = { opacity: 0, transform: "scale(0.6)" };

/** @param {Parlor.Piece} piece */
const look = ({ shape, label, color, faceDown }) => [shape, label, color, faceDown].join();

/**
 * The first frame of a piece that has moved; undefined if it has not.
 * @param {DOMRect} from
 * @param {DOMRect} to
 */
function departure(from, to) {
  const x = from.x + from.width / 2 - (to.x + to.width / 2);
  const y = from.y + from.height / 2 - (to.y + to.height / 2);
  if (Math.hypot(x, y) < 1) return undefined;
  return { transform: `translate(${x}px, ${y}px) scale(${from.width / to.width})` };
}
