// A shape for each condition, so that none rests on colour. The map draws them, and badges show the same.
import { h } from './dom.js';

const DISC = 'M8 .5a7.5 7.5 0 1 0 0 15a7.5 7.5 0 0 0 0-15z';
const MARKS = {
  stalled: { bad: true, body: 'M8 0l8 15H0z', sign: 'M8 5.5v4M8 12.3v.2' },
  unowned: { bad: true, body: DISC, sign: 'M5.3 5.3l5.4 5.4M10.7 5.3l-5.4 5.4' },
  failing: { bad: true, body: 'M8 0l8 8l-8 8l-8-8z', sign: 'M8 4.5v4M8 11.3v.2' },
  moving: { body: DISC, sign: 'M4.3 8h7M8.7 5.2l2.8 2.8l-2.8 2.8' },
  paused: { body: 'M1 1h14v14H1z', sign: 'M6 5v6M10 5v6' },
};

export function drawMark(pen, condition, x, y, size, theme) {
  const { bad, body, sign } = MARKS[condition];
  pen.save();
  pen.translate(x - size / 2, y - size / 2);
  pen.scale(size / 16, size / 16);
  Object.assign(pen, { fillStyle: bad ? theme.bad : theme.text, strokeStyle: theme.paper, lineWidth: 1.8, lineCap: 'round', lineJoin: 'round' });
  pen.stroke(new Path2D(body));
  pen.fill(new Path2D(body));
  pen.stroke(new Path2D(sign));
  pen.restore();
}

export function markIcon(condition) {
  const mark = MARKS[condition];
  return mark && h(`svg.mark.${mark.bad ? 'bad' : ''}`, { viewBox: '0 0 16 16', 'aria-hidden': true }, h('path', { d: mark.body }), h('path.sign', { d: mark.sign }));
}
