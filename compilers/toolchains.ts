import { manifest } from "../base/package.js";

/** The compilers that run inside Node. Naming them here spares a cached compile from loading them. */
export const BUNDLED_TOOLCHAINS = {
  as: `assemblyscript ${manifest.dependencies.assemblyscript}`,
  wat: `wabt ${manifest.dependencies.wabt}`,
};

export type BundledLanguage = keyof typeof BUNDLED_TOOLCHAINS;

const flags = (text: string): string[] => text.trim().split(/\s+/);

export const ASC_FLAGS = flags(`
  -O3 --runtime stub --enable simd --noAssert --use abort= --uncheckedBehavior always --memoryBase 1024`);

/** The features are listed on top of `mvp`, since each release of clang turns on more by default. */
export const CLANG_FLAGS = flags(`
  --target=wasm32 -O3 -ffp-contract=off -nostdlib -ffreestanding
  -mcpu=mvp -msimd128 -mnontrapping-fptoint -msign-ext -mmultivalue -mmutable-globals`);

export const LINKER_FLAGS = flags(`
  --no-entry --export-if-defined=run --stack-first -z stack-size=672 --global-base=1024`);
