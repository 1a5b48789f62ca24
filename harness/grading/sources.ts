import { Cache } from "../../base/cache.js";
import { UsageError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import { RecentlyUsed } from "../../base/recently-used.js";
import { MAX_FILE_BYTES } from "../../base/small-file.js";
import { EXTENSIONS, type Language } from "../../compilers/languages.js";
import { decodeText, type Source, textSource } from "../../compilers/source.js";
import type { Edit, SourceRequest } from "./requests.js";

/** Each has at most 1 MiB, and most a hundredth of that. */
const IN_MEMORY = 256;

const sourceOf = (language: Language, bytes: Uint8Array): Source => ({
  name: `solution${EXTENSIONS[language]}`,
  language,
  bytes,
});

function edited({ language, bytes }: Source, edit: Edit): Source {
  if (language === "wasm")
    throw new UsageError('A ready module cannot be edited. Send it whole, as "source".');
  const text = decodeText(bytes);
  // The text's line ends are "\n" by now, whatever they were sent as.
  const old = edit.old.replace(/\r\n?/g, "\n");
  const at = text.indexOf(old);
  if (at < 0)
    throw new UsageError('The edit\'s "old" is not in the source. Copy it exactly, with its spaces.');
  if (at !== text.lastIndexOf(old))
    throw new UsageError(
      'The edit\'s "old" is in the source more than once. Add some of the text around it.',
    );
  return textSource(language, text.slice(0, at) + edit.new + text.slice(at + old.length));
}

/** Remembers sources by their hashes, so that a request can name one: the latest in memory, and more in the cache. */
export class Sources {
  readonly #recent = new RecentlyUsed<Buffer>(IN_MEMORY);
  readonly #cache: Cache;

  constructor(cache: string | null) {
    this.#cache = new Cache(cache, "sources");
  }

  /** The source that a request means. It is a copy, so that what is graded is what was there at the call. */
  of({ source, base, edit, language }: SourceRequest): Source {
    if ((source === undefined) === (base === undefined))
      throw new UsageError(
        'Give either "source", the text of the solution, or "base", an earlier "sourceId".',
      );
    const known = base === undefined ? undefined : this.#recall(base);
    const whole = sourceOf(
      language ?? known?.language ?? "as",
      known?.bytes ?? new Uint8Array(Buffer.from(source ?? "")),
    );
    return edit ? edited(whole, edit) : whole;
  }

  /** Gives its id, or null for one that is too large to be graded. */
  remember({ language, bytes }: Source): string | null {
    if (bytes.length > MAX_FILE_BYTES) return null;
    const entry = Buffer.concat([Buffer.from(`${language}\n`), bytes]);
    const id = sha256(entry);
    this.#recent.get(id, () => {
      this.#cache.put(id, entry);
      return entry;
    });
    return id;
  }

  #recall(id: string): Source {
    const entry = this.#recent.get(id, () => {
      const kept = this.#cache.get(id);
      if (kept) return kept;
      throw new UsageError(
        'No source has the id in "base", or it has been forgotten. Send the whole "source".',
      );
    });
    const end = entry.indexOf("\n");
    return sourceOf(entry.toString("utf8", 0, end) as Language, entry.subarray(end + 1));
  }
}
