// What the generated pages share: seeded words, icons, a header, a footer and a style sheet.

const WORDS = `harbour river council market winter report system bridge energy garden signal history museum railway
  valley budget coastal northern public ancient modern annual regional local early second large small open final
  built moved raised opened carried followed reported measured joined replaced the of and in to with for after by`.split(/\s+/);
const NAMES = ['Ana Ferreira', 'Kenji Sato', 'Maya Cohen', 'Li Wei', 'Omar Haddad', 'Ingrid Berg', 'Sam Okafor'];

const STYLE = `*{box-sizing:border-box}body{margin:0;font:15px/1.5 system-ui,sans-serif;color:#1f2328}
a{color:#0b57d0;text-decoration:none}button{font:inherit;cursor:pointer;border:1px solid #ccd;border-radius:6px;background:#f6f8fa}
.icon{width:16px;height:16px;vertical-align:middle;fill:currentColor}.row{display:flex;gap:12px;align-items:center}
.sr-only{position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)}
.site-header{position:sticky;top:0;z-index:2;padding:10px 24px;background:#fff;border-bottom:1px solid #ddd}
.menu{display:flex;gap:16px;margin:0;padding:0;list-style:none}.submenu{display:none}.menu>li:hover .submenu{display:block}
.layout{display:grid;grid-template-columns:220px 1fr;gap:24px;max-width:1280px;margin:auto;padding:24px}
.sidebar ul{margin:0;padding:0;list-style:none}.grid{display:grid;grid-template-columns:repeat(4,1fr);gap:16px}
.card{padding:12px;border:1px solid #ddd;border-radius:8px}.card img{width:100%;aspect-ratio:4/3;background:#eee}
.muted{color:#667;font-size:13px}.badge{padding:0 8px;border-radius:10px;background:#e7f0ff}.avatar{width:32px;height:32px}
table{width:100%;border-collapse:collapse}td,th{padding:6px 10px;border-bottom:1px solid #e5e5e5;text-align:left}
.infobox{float:right;width:300px;margin-left:16px}.comment{margin:16px 0}pre{padding:12px;overflow:auto;background:#f6f8fa}
.site-footer{display:flex;gap:48px;padding:32px;background:#f3f3f3}`;
const PIXEL = 'data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEAAAAALAAAAAABAAEAAAIBAAA=';

export class Writer {
  /** @param {number} seed */
  constructor(seed) {
    this.state = seed;
  }

  /** A whole number from `least` to `most`. @param {number} least @param {number} most */
  number(least, most) {
    this.state = (this.state * 48271) % 2147483647;
    return least + (this.state % (most - least + 1));
  }

  /** @template T @param {T[]} choices */
  pick(choices) {
    return choices[this.number(0, choices.length - 1)];
  }

  /** @param {number} least @param {number} most */
  words(least, most) {
    return Array.from({ length: this.number(least, most) }, () => this.pick(WORDS)).join(' ');
  }

  /** @param {number} least @param {number} most */
  title(least, most) {
    return this.words(least, most).replace(/^./, (first) => first.toUpperCase());
  }

  name() {
    return this.pick(NAMES);
  }

  date() {
    return new Date(Date.UTC(2025, 0, this.number(1, 365))).toISOString().slice(0, 10);
  }

  /** @param {string} text @param {string} [section] */
  link(text, section = 'topics') {
    return `<a href="/${section}/${this.number(1000, 99999)}">${text}</a>`;
  }

  icon() {
    const path = repeat(6, () => ` L${this.number(0, 16)} ${this.number(0, 16)}`);
    return `<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="M0 0${path}Z"/></svg>`;
  }

  /** @param {string} label */
  iconButton(label) {
    return `<button type="button" class="icon-button" aria-label="${label}">${this.icon()}</button>`;
  }

  /** @param {string} alt @param {string} [className] */
  image(alt, className = 'picture') {
    return `<img class="${className}" src="${PIXEL}" alt="${alt}">`;
  }

  /** @param {number} count */
  links(count) {
    return repeat(count, () => `<li class="link-item">${this.link(`<span>${this.title(1, 2)}</span>`)}</li>`);
  }

  /** @param {{ title: string, side: string, main: string }} parts */
  page({ title, side, main }) {
    const menu = repeat(8, () => `<li>${this.link(this.title(1, 1))}<ul class="submenu">${this.links(12)}</ul></li>`);
    const search = `<form role="search" class="row"><input name="q" aria-label="Search">${this.iconButton('Go')}</form>`;
    return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title><style>${STYLE}</style>
<a class="sr-only" href="#content">Skip to content</a>
<header class="site-header"><div class="row"><a href="/" aria-label="Home">${this.icon()}</a>
<nav aria-label="Sections"><ul class="menu">${menu}</ul></nav>${search}${this.iconButton('Account')}</div></header>
<div class="layout"><aside class="sidebar">${side}</aside><main id="content"><h1>${title}</h1>${main}</main></div>
<footer class="site-footer">${repeat(5, () => `<div><h4>${this.title(1, 2)}</h4><ul>${this.links(8)}</ul></div>`)}</footer>`;
  }
}

/** @param {number} count @param {(index: number) => string} write */
export function repeat(count, write) {
  return Array.from({ length: count }, (_, index) => write(index)).join('');
}
