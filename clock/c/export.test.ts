import { expect, test } from "vitest";
import { withGrader } from "../../harness/grading/grader.js";
import { parseInstanceName } from "../../tasks/machinery/families/names.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { hasCompilers, runExportedTest, SANITIZERS } from "../../testing/exported-c.js";
import { exportC } from "./export.js";

const drawn = (name) =>
  withGrader({ blocking: true }, ({ instances }) => instances.make(parseInstanceName(name)));

test.skipIf(!hasCompilers).each([
  ["with padding of two bytes", () => loadTask("utf16-transcode")],
  ["with left", () => drawn("escape:small:a")],
])("the loop around a step %s agrees with the harness, in tight buffers too", async (_, open) => {
  const task = await open();
  const files = await exportC(task, task.given.module, null);
  expect(await runExportedTest(files, "gcc", ["-O0", ...SANITIZERS])).toMatch(/^(\d{3,}) of \1 /);
});
