// Every command, coordinator and worker would otherwise spend most of its start on finding and reading some 800 files.
// This joins them into a few, and puts the entry point in place of the compiler's. Code that is imported on demand
// stays in files of its own.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { build } from "rolldown";

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

/** These read files of their own, or are large and seldom needed, so they are loaded from where npm put them. */
const LEFT_OUT = /^(?:pino|@viz-js\/viz|@unified-latex\/.*|@modelcontextprotocol\/.*)$/;

/** A module finds its prompts and other assets beside its compiled file. All bundled files are one folder below dist/. */
const keepOwnPlace = {
  name: "keep-own-place",
  transform(code, id) {
    if (PACKAGE_FOLDER.test(id)) return null;
    const compiled = `../${relative(".", id).replaceAll(sep, "/").replace(/\.ts$/, ".js")}`;
    return code.replaceAll("import.meta.url", `new URL(${JSON.stringify(compiled)}, import.meta.url).href`);
  },
};

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
  return [`# ${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join(
    "\n\n",
  );
}

rmSync("dist/bundle", { recursive: true, force: true });
const { output } = await build({
  input: "cli/main.ts",
  platform: "node",
  external: [LEFT_OUT],
  resolve: { extensionAlias: { ".js": [".ts", ".js"] } },
  plugins: [keepOwnPlace],
  output: { dir: "dist", entryFileNames: "cli/main.js", chunkFileNames: "bundle/[name]-[hash].js", keepNames: true },
});
chmodSync("dist/cli/main.js", 0o755);

const packages = new Set(
  output.flatMap(({ moduleIds = [] }) => moduleIds.flatMap((id) => id.match(PACKAGE_FOLDER) ?? [])),
);
writeFileSync("dist/bundle/NOTICES.txt", [...packages].sort().map(noticeOf).join("\n\n"));
