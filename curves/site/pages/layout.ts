import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";
import { manifest, packageFile } from "../../../base/package.js";
import { type Content, html, Markup } from "../../html.js";
import { oneLine } from "../../labels.js";
import type { Site } from "../site.js";

export interface Page {
  /** Its path in the site. */
  path: string;
  title?: string;
  /** Those in browser/ that it needs besides the ones of every page. */
  scripts?: readonly ("code" | "transcript")[];
  body: Content;
}

const NAVIGATION = [
  ["index.html", "Leaderboard"],
  ["method.html", "Method"],
  ["data.html", "Data"],
];

const ICON_PATH = "M2 17h5v-6h6V5h7";
const ICON = `data:image/svg+xml,${encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 22 22"><path d="${ICON_PATH}" fill="none" stroke="#0072b2" stroke-width="3"/></svg>`,
)}`;

// A task's author writes its spec, so markup stays text, and nothing may load or lead elsewhere.
const markdown = new MarkdownIt({ html: false }).disable(["image", "link", "autolink"]);

export function renderMarkdown(text: string): Markup {
  // The content policy refuses style attributes, which is how the library aligns a table's columns.
  return new Markup(markdown.render(text).replace(/<(t[dh]) style="[^"]*">/g, "<$1>"));
}

const scriptTexts = new Map<string, string>();

/** Browsers load no module from a file:// address, so each is inlined, and imports nothing. */
function browserScript(name: string): string {
  const text =
    scriptTexts.get(name) ?? readFileSync(packageFile(`dist/curves/site/browser/${name}.js`), "utf8");
  scriptTexts.set(name, text);
  return text;
}

export function renderPage(site: Site, { path, title, scripts = [], body }: Page): string {
  const showsCode = scripts.includes("code");
  const root = path.includes("/") ? "../" : "";
  const modules = ["charts", "picking", ...scripts].map(browserScript);
  const hashes = modules.map((text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`);
  // A second guard behind escaping: the browser runs only these scripts, and asks no other host for anything.
  const policy = `default-src 'none'; script-src 'self' file: ${hashes.join(" ")}; style-src 'self' file:; font-src 'self' file:; img-src data:; base-uri 'none'`;
  const links = NAVIGATION.map(
    ([href, name]) =>
      html`<a href="${root}${href}"${href === path && html` aria-current="page"`}>${name}</a>`,
  );
  return html`<!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <title>${oneLine([title, site.title].filter(Boolean).join(" · "))}</title>
    <link rel="icon" href="${ICON}">
    <link rel="stylesheet" href="${root}assets/site.css">
    </head>
    <body>
    <a class="skip" href="#content">Skip to the content</a>
    <header class="top">
    <a class="brand" href="${root}index.html"><svg viewBox="0 0 22 22" aria-hidden="true"><path d="${ICON_PATH}"/></svg>jbench</a>
    <nav aria-label="Site">${links}</nav>
    </header>
    <main id="content">${body}</main>
    <footer>Made by jbench ${manifest.version} from the <a href="${root}data.html">raw data</a>, which anyone can audit.
    <a href="${root}assets/licences.txt">Licences</a></footer>
    <div id="tip" role="tooltip" hidden></div>
    ${showsCode && html`<script src="${root}assets/prism.js" data-manual></script><script src="${root}assets/diff.js"></script>`}
    ${modules.map((text) => html`<script type="module">${new Markup(text)}</script>`)}
    </body>
    </html>\n`.text;
}
