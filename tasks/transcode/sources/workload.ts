import { braced, constantArray, paragraphs } from "../../machinery/families/emit.js";
import { countOf, type Form, type Format, formsOf, hex, holesOf, radicesOf, weightsOf } from "../format.js";
import { within } from "./literal.js";

function writeToken(format: Format, form: Form, number: number) {
  const { bytes, order, base, gap, leastIndex = 0, leastWritten = leastIndex } = form;
  const [weights, radices] = [weightsOf(form), radicesOf(form)];
  const choose = `index = ${leastWritten} + (random() % ${countOf(form) - leastWritten});`;
  const holes = holesOf(format, [form]).map(([least, most]) =>
    within("index", [Math.max(least - base, 0), most - base]),
  );
  return braced(
    `if (form == ${number})`,
    holes.length > 0 ? `do ${choose} while ((${holes.join(") || (")}));` : choose,
    bytes.map(([least], place) => {
      const byte = `${hex(least)} + ((index / ${weights[place]}) % ${radices[order.indexOf(place)]})`;
      const skips = place === order[0] && gap !== undefined;
      return `store<u8>(at++, ${byte}${skips ? ` + u32(${byte} >= ${hex(gap)})` : ""});`;
    }),
  );
}

export function workloadSource(format: Format): string {
  const forms = formsOf(format);
  const weights = format.classes.flatMap((text) => forms.map(({ name }) => text.weights[name] ?? 0));
  const stays = format.classes.map(({ stay }) => stay);
  return paragraphs(
    "declare function random(): u32;",
    [
      "// For each class: the percentage of each form, and that of tokens that keep the form of the one before.",
      constantArray("WEIGHTS", weights, forms.length),
      constantArray("STAY", stays, 16),
    ],
    braced(
      "export function draw(classIndex: i32, at: usize, length: i32): void",
      "let form = -1;",
      "let index: u32;",
      braced(
        "for (const end = at + length; at < end; )",
        braced(
          "if (form < 0 || i32(random() % 100) >= unchecked(STAY[classIndex]))",
          "form = -1;",
          `for (let rest = i32(random() % 100); rest >= 0; ) rest -= unchecked(WEIGHTS[classIndex * ${forms.length} + ++form]);`,
        ),
        forms.map((form, number) => writeToken(format, form, number)),
      ),
    ),
  );
}
