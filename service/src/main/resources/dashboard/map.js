// The ownership map: a cell for each partition, in its owner's colour. It is a canvas, so that 100,000 cells are cheap.
import { h, patch } from './dom.js';
import { compact, count, plural } from './format.js';
import { drawMark } from './marks.js';
import { conditionOf, label } from './model.js';
import { choose } from './route.js';

const TALLEST = 440;
const LABELLED = { width: 96, height: 58 };
const FLASH_MILLIS = 1400;
const SMALLEST_MARK = 14;
/** With more than this in trouble, enlarged marks would only hide each other. */
const MOST_ENLARGED = 150;
const INK = '#141b28';

export class OwnershipMap {
  #canvas = h('canvas', { tabindex: 0, role: 'application' });
  #tip = h('.tip', { hidden: true });
  element = h('.map', this.#canvas, this.#tip);
  #group;
  #grid;
  #filter;
  #selected;
  #frame = 0;

  constructor(group, signal) {
    this.#group = group;
    this.#canvas.onclick = event => choose({ p: this.#at(event)?.partition });
    this.#canvas.onpointermove = event => this.#hover(event);
    this.#canvas.onpointerleave = () => (this.#tip.hidden = true);
    this.#canvas.onkeydown = event => this.#step(event);
    addEventListener('resize', () => this.#grid && this.#draw(), { signal });
  }

  show(filter, selected) {
    [this.#filter, this.#selected] = [filter, selected];
    const { partitions, owned } = this.#group;
    const focus = selected ? ` Partition ${label(selected)}: ${selected.owner ?? 'no owner'}, ${selected.reason}.` : '';
    this.#canvas.setAttribute('aria-label', `${count(owned)} of ${plural(partitions.length, 'partition')} owned. Arrow keys choose one.${focus}`);
    this.#draw();
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    const { partitions, counts } = this.#group;
    const grid = (this.#grid = layOut(partitions.length, this.element.clientWidth));
    const pen = this.#prepare(grid);
    const style = getComputedStyle(this.element);
    const [paper, text, bad, line] = ['card', 'text', 'bad', 'line'].map(name => style.getPropertyValue(`--${name}`));
    const theme = { paper, text, bad, line, font: style.fontFamily };
    const enlarge = counts.stalled + counts.failing + counts.unowned + counts.paused <= MOST_ENLARGED;
    const marked = [];
    const few = this.#filter && grid.height < 10 ? partitions.filter(this.#filter) : [];
    const tiny = grid.height < 10;
    const matches = partition => !this.#filter || this.#filter(partition);
    for (let place = 0, run = 1; place < partitions.length; place += run) {
      const partition = partitions[place];
      const [box, condition, shown] = [grid.box(place), conditionOf(partition), matches(partition)];
      // Tiny neighbours that look alike are filled as one, and ruled apart afterwards.
      const alike = next => next && next.owner === partition.owner && isPlain(next) && matches(next) === shown;
      run = 1;
      while (tiny && isPlain(partition) && (place + run) % grid.columns > 0 && alike(partitions[place + run])) run++;
      pen.globalAlpha = shown ? 1 : 0.16;
      this.#cell(pen, { ...box, width: box.width + (run - 1) * grid.width }, partition, condition, theme);
      if (shown && !isPlain(partition)) marked.push([box, condition]);
    }
    for (let column = 1; tiny && column < grid.columns; column++) {
      pen.clearRect(grid.margin + column * grid.width - grid.gap, 0, grid.gap, grid.rows * grid.height + grid.margin);
    }
    pen.globalAlpha = 1;
    if (few.length <= MOST_ENLARGED) few.forEach(partition => outline(pen, grid.box(this.#group.placeOf(partition.partition)), 2, 1, text));
    marked.forEach(([box, condition]) => mark(pen, box, condition, enlarge, theme));
    this.#flash(pen, theme);
    if (this.#selected) outline(pen, grid.box(this.#group.placeOf(this.#selected.partition)), grid.height < 10 ? 6 : 1, 2.5, text);
  }

  #prepare(grid) {
    const canvas = this.#canvas;
    const [width, height] = [grid.columns * grid.width + 2 * grid.margin, grid.rows * grid.height + 2 * grid.margin];
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    canvas.style.cssText = `width:${width}px;height:${height}px;margin:-${grid.margin}px`;
    canvas.dataset.grid = [grid.columns, grid.width, grid.height, grid.margin, this.#group.partitions.length];
    const pen = canvas.getContext('2d');
    pen.scale(devicePixelRatio, devicePixelRatio);
    return pen;
  }

  #cell(pen, box, partition, condition, theme) {
    const { x, y, width, height } = box;
    pen.fillStyle = partition.owner === null ? theme.paper : this.#group.colourOf(partition.owner);
    if (height < 10) {
      // Too small for a shape: the unowned are holes with a dot, and the stalled the only dark cells.
      if (condition === 'stalled') pen.fillStyle = INK;
      pen.fillRect(x, y, width, height);
      if (partition.owner !== null) return;
      pen.fillStyle = partition.paused ? theme.text : theme.bad;
      return pen.fillRect(x + width / 3, partition.paused ? y : y + height / 3, width / 3, partition.paused ? height : height / 3);
    }
    pen.beginPath();
    pen.roundRect(x, y, width, height, Math.min(7, height / 6));
    pen.fill();
    if (partition.target !== null && partition.target !== partition.owner) {
      pen.save();
      pen.clip();
      pen.fillStyle = this.#group.colourOf(partition.target);
      pen.fillRect(x + width * 0.88, y, width, height);
      pen.restore();
    }
    if (partition.owner === null || condition === 'stalled') {
      pen.setLineDash(partition.owner === null ? [4, 3] : []);
      outline(pen, box, -1, condition === 'stalled' ? 2.5 : 1.25, condition === 'paused' ? theme.text : theme.bad);
      pen.setLineDash([]);
    }
    caption(pen, box, partition, condition, theme);
  }

  /** Rings that fade around the cells that have just changed hands. */
  #flash(pen, theme) {
    const { movedAt } = this.#group;
    const now = performance.now();
    for (const [number, at] of movedAt) {
      const [place, age] = [this.#group.placeOf(number), (now - at) / FLASH_MILLIS];
      if (place === undefined || age >= 1 || movedAt.size > 5000) movedAt.delete(number);
      else {
        pen.globalAlpha = (1 - age) * (this.#grid.height < 10 ? 0.6 : 1);
        outline(pen, this.#grid.box(place), 0, this.#grid.height < 10 ? 1 : 3, theme.text);
      }
    }
    pen.globalAlpha = 1;
    if (movedAt.size > 0 && this.#group.partitions.length <= 2000) this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #at({ offsetX, offsetY }) {
    const { columns, width, height, margin } = this.#grid;
    const [column, row] = [Math.floor((offsetX - margin) / width), Math.floor((offsetY - margin) / height)];
    return column >= 0 && column < columns ? this.#group.partitions[row * columns + column] : undefined;
  }

  #hover(event) {
    const partition = this.#at(event);
    this.#tip.hidden = !partition || event.pointerType === 'touch';
    if (!partition) return;
    patch(this.#tip, h('strong', `${label(partition)} · ${partition.owner ?? 'no owner'}`), h('p', partition.error ?? partition.reason));
    const left = Math.max(0, Math.min(event.offsetX + 8, this.element.clientWidth - this.#tip.offsetWidth));
    this.#tip.style.cssText = `left:${left}px;top:${event.offsetY + 12}px`;
  }

  #step(event) {
    const { partitions } = this.#group;
    const { columns } = this.#grid;
    const distance = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -Infinity, End: Infinity }[event.key];
    if (!distance || partitions.length === 0) return;
    event.preventDefault();
    const place = this.#selected ? this.#group.placeOf(this.#selected.partition) + distance : 0;
    this.#selected = partitions[Math.max(0, Math.min(partitions.length - 1, place))];
    choose({ p: this.#selected.partition });
  }
}

/** Wide cells with words while they fit, and otherwise the largest squares that do. */
function layOut(cells, room) {
  let columns = Math.max(1, Math.floor(room / LABELLED.width));
  let [width, height] = [Math.floor(room / columns), LABELLED.height];
  if (Math.ceil(cells / columns) * height > TALLEST * 1.1) {
    width = height = Math.max(2, Math.min(44, Math.floor(Math.sqrt((room * TALLEST) / cells))));
    columns = Math.max(1, Math.floor(room / width));
  }
  const [gap, margin] = [height >= 40 ? 5 : height >= 16 ? 2 : height >= 5 ? 1 : 0, 8];
  const box = place => ({ x: margin + (place % columns) * width, y: margin + Math.floor(place / columns) * height, width: width - gap, height: height - gap });
  return { columns, rows: Math.ceil(cells / columns), width, height, gap, margin, box };
}

const isPlain = partition => (conditionOf(partition) ?? 'lagging') === 'lagging';

const isLabelled = box => box.width > box.height;

function caption(pen, box, partition, condition, theme) {
  const write = (text, font, x, y, room) => {
    pen.font = `${font} ${theme.font}`;
    // The middle gives way, since pods and tenants differ at their ends.
    const letters = [...text];
    let fitted = text;
    for (let kept = Math.min(24, letters.length - 1); kept > 1 && pen.measureText(fitted).width > room; kept--) {
      fitted = `${letters.slice(0, kept >> 1).join('')}…${letters.slice((kept >> 1) - kept).join('')}`;
    }
    pen.fillText(fitted, box.x + x, box.y + y);
  };
  const marked = !isPlain(partition);
  pen.fillStyle = partition.owner === null ? theme.text : INK;
  pen.textBaseline = 'middle';
  pen.textAlign = isLabelled(box) ? 'left' : 'center';
  if (isLabelled(box)) {
    const lag = !marked && partition.lagEvents >= 10 && partition.name === null;
    write(label(partition), '650 14px', 9, 17, box.width - (marked ? 36 : 16));
    write(`${partition.pinnedTo ? '◆ ' : ''}${partition.owner ?? condition}`, '11.5px', 9, 37, box.width - 16);
    pen.textAlign = 'right';
    if (lag) write(`+${compact(partition.lagEvents)}`, '11px', box.width - 8, 17, 44);
  } else if (box.width >= 24 && !marked && partition.name === null) {
    write(label(partition), `${box.width >= 34 ? 12 : 10}px`, box.width / 2, box.height / 2 + 1, box.width);
  }
}

function mark(pen, box, condition, enlarge, theme) {
  if (isLabelled(box)) return drawMark(pen, condition, box.x + box.width - 16, box.y + 16, 18, theme);
  const size = Math.max(enlarge && condition !== 'moving' ? SMALLEST_MARK : 0, Math.min(20, box.width * 0.85));
  if (size >= 8) drawMark(pen, condition, box.x + box.width / 2, box.y + box.height / 2, size, theme);
}

function outline(pen, { x, y, width, height }, distance, thickness, colour) {
  pen.beginPath();
  pen.roundRect(x - distance, y - distance, width + 2 * distance, height + 2 * distance, Math.max(0, Math.min(7, height / 6) + distance));
  pen.lineWidth = thickness;
  pen.strokeStyle = colour;
  pen.stroke();
}
