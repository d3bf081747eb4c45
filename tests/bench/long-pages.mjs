// Five long pages of the kinds that people read and work in. They are the same at every run.
import { repeat, Writer } from './page-parts.mjs';

/** @type {Record<string, () => string>} */
export const LONG_PAGES = {
  'Encyclopedia article': () => article(new Writer(11)),
  'Shop listing': () => shop(new Writer(22)),
  'News front page': () => news(new Writer(33)),
  'Issue thread': () => thread(new Writer(44)),
  'Admin table': () => admin(new Writer(55)),
};

/** @param {Writer} w */
function article(w) {
  const note = (/** @type {number} */ to) =>
    `<sup class="reference"><a href="#note-${to}"><span>[</span>${to}<span>]</span></a></sup>`;
  const sentence = () =>
    `${w.title(4, 9)} ${w.link(w.words(1, 3), 'wiki')} ${w.words(3, 10)}.${w.number(0, 2) ? '' : note(w.number(1, 300))} `;
  const figures = () => `<table><tr><th>Year</th><th>Place</th><th>People</th></tr>${repeat(12, (row) =>
    `<tr><td>${1900 + row * 10}</td><td>${w.link(w.title(1, 2), 'wiki')}</td><td>${w.number(900, 90000)}</td></tr>`)}</table>`;
  const headings = Array.from({ length: 40 }, () => w.title(1, 3));
  const sections = repeat(headings.length, (index) => `<section><div class="row"><h2 id="s${index}">${headings[index]}</h2>
<span class="editsection">[${w.link('edit', 'edit')}]</span></div>
${repeat(5, () => `<p>${repeat(w.number(4, 8), sentence)}</p>`)}${index % 5 === 4 ? figures() : ''}</section>`);
  const facts = repeat(18, () => `<tr><th scope="row">${w.title(1, 2)}</th><td>${w.link(w.title(1, 3), 'wiki')}</td></tr>`);
  const notes = repeat(300, (index) => `<li id="note-${index + 1}"><span class="backlink"><a href="#s0">^</a></span>
<cite>${w.name()} (${w.date()}). ${w.link(w.title(4, 9), 'source')}. <i>${w.title(2, 3)}</i>.</cite></li>`);
  return w.page({
    title: 'History of the northern harbour',
    side: `<nav aria-label="Contents"><ul>${repeat(40, (index) => `<li><a href="#s${index}">${headings[index]}</a></li>`)}</ul></nav>`,
    main: `<table class="infobox">${facts}</table>${sections}<h2>References</h2><ol class="references">${notes}</ol>`,
  });
}

/** @param {Writer} w */
function shop(w) {
  const filter = () => `<fieldset><legend>${w.title(1, 2)}</legend>${repeat(8, () =>
    `<div><label><input type="checkbox"> ${w.title(1, 2)} <span class="muted">(${w.number(2, 400)})</span></label></div>`)}</fieldset>`;
  const product = () => {
    const [name, href] = [w.title(3, 7), `/products/${w.number(1000, 99999)}`];
    return `<div class="cell"><div class="card product-card"><div class="media"><a href="${href}">${w.image(name)}</a>
${w.number(0, 3) ? '' : '<span class="badge">Sale</span>'}</div><div class="card-body">
<h3 class="product-title"><a href="${href}">${name}</a></h3>
<div class="row"><span class="rating" role="img" aria-label="${w.number(1, 5)} of 5 stars">${repeat(5, () => w.icon())}</span>
<span class="muted reviews">${w.number(1, 3000)}</span></div>
<div class="price"><span>$</span><span>${w.number(5, 400)}</span><span>.${w.number(10, 99)}</span></div>
<p class="muted delivery">Delivered by ${w.date()}</p>
<div class="row"><button type="button">Add to basket</button>${w.iconButton('Save for later')}</div></div></div></div>`;
  };
  const sort = '<select aria-label="Sort by"><option>Relevance<option>Price<option>Newest</select>';
  return w.page({ title: 'Garden tools', side: repeat(10, filter), main: `${sort}<div class="grid">${repeat(240, product)}</div>` });
}

/** @param {Writer} w */
function news(w) {
  const story = () => `<article class="card story"><figure>${w.image(w.title(4, 8))}</figure><div class="story-body">
<span class="badge kicker">${w.title(1, 1)}</span><h3>${w.link(`<span>${w.title(6, 12)}</span>`, 'news')}</h3>
<p class="summary">${w.title(14, 28)}.</p><div class="row muted"><span class="byline">${w.name()}</span>
<time>${w.date()}</time>${w.link(`${w.icon()} ${w.number(0, 900)}`, 'comments')}</div></div></article>`;
  const advert = () => `<div class="ad-slot"><span class="muted">Advertisement</span>${w.link(w.title(4, 6), 'offers')}</div>`;
  const section = () => `<section><div class="row"><h2>${w.title(1, 2)}</h2>${w.link('See all')}</div>
<div class="grid">${repeat(12, story)}</div>${advert()}</section>`;
  const side = `<h2>Most read</h2><ol>${repeat(10, () => `<li>${w.link(w.title(6, 10), 'news')}</li>`)}</ol>`;
  return w.page({ title: 'The Coastal Signal', side, main: repeat(20, section) });
}

/** @param {Writer} w */
function thread(w) {
  const line = () => `<span class="keyword">let</span> <span class="name">${w.words(1, 1)}</span> = ${w.number(0, 999)};\n`;
  const paragraph = () => `<p>${w.title(8, 25)} <code>${w.words(1, 1)}()</code> ${w.words(4, 20)}.</p>`;
  const reaction = () => `<button type="button" class="reaction"><span>${w.pick(['👍', '🎉', '👀'])}</span> <span>${w.number(1, 40)}</span></button>`;
  const comment = () => `<div class="timeline-item"><div class="card comment"><div class="row comment-header">
${w.image('', 'avatar')}<strong class="author">${w.link(w.name(), 'people')}</strong>
<span class="muted">commented on <time>${w.date()}</time></span>${w.iconButton('More actions')}
<ul class="submenu">${w.links(4)}</ul></div><div class="comment-body">${repeat(w.number(1, 4), paragraph)}
${w.number(0, 2) ? '' : `<pre><code>${repeat(w.number(3, 12), line)}</code></pre>`}</div>
<div class="row reactions">${w.iconButton('Add a reaction')}${repeat(w.number(0, 3), reaction)}</div></div></div>`;
  const reply = '<form><textarea aria-label="Add a comment"></textarea><button>Comment</button></form>';
  const side = repeat(5, () => `<div><h3>${w.title(1, 1)} ${w.iconButton('Edit')}</h3><ul>${w.links(3)}</ul></div>`);
  return w.page({ title: 'The report is empty after the second import', side, main: repeat(200, comment) + reply });
}

/** @param {Writer} w */
function admin(w) {
  const titles = ['Order', 'Customer', 'Placed', 'Status', 'Items', 'Total', 'Actions'];
  const header = repeat(titles.length, (index) => `<th><button type="button">${titles[index]} ${w.icon()}</button></th>`);
  const row = (/** @type {number} */ index) => `<tr><td><input type="checkbox" aria-label="Select order ${7000 + index}"></td>
<td>${w.link(`#${7000 + index}`, 'orders')}</td><td><div class="row">${w.image('', 'avatar')}<span>${w.name()}</span></div></td>
<td><time>${w.date()}</time></td><td><span class="badge">${w.pick(['Paid', 'Open', 'Refunded'])}</span></td>
<td>${w.number(1, 12)}</td><td>$${w.number(5, 900)}.${w.number(10, 99)}</td>
<td><div class="row">${w.iconButton('Edit')}${w.iconButton('More actions')}</div></td></tr>`;
  return w.page({
    title: 'Orders',
    side: `<nav aria-label="Admin"><ul>${repeat(16, () => `<li>${w.link(`${w.icon()} ${w.title(1, 2)}`, 'admin')}</li>`)}</ul></nav>`,
    main: `<div class="row"><input aria-label="Filter orders"><button type="button">Export</button></div>
<table><thead><tr><th><input type="checkbox" aria-label="Select all"></th>${header}</tr></thead><tbody>${repeat(600, row)}</tbody></table>`,
  });
}
