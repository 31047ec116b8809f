// Compiles the module that the first argument names, and looks for the export that the second does.
const assert = require("node:assert");
const [path, entry] = process.argv.slice(2);
const library = new WebAssembly.Module(require("node:fs").readFileSync(path));

assert(WebAssembly.Module.customSections(library, "dylink.0").length, "it is no side module");
assert(WebAssembly.Module.exports(library).some(({ name }) => name === entry), `it has no ${entry}`);

// Stubs link only if the module takes memory that is not shared, and throws no exceptions of its own.
const imports = {};
for (const { module, name, kind } of WebAssembly.Module.imports(library)) {
  const isFixed = name.endsWith("_base");
  const stub = {
    function: () => () => 0,
    global: () => new WebAssembly.Global({ value: "i32", mutable: !isFixed }, 0),
    memory: () => new WebAssembly.Memory({ initial: 1024 }),
    table: () => new WebAssembly.Table({ initial: 1 << 20, element: "anyfunc" }),
  }[kind];
  assert(stub, `it imports the ${kind} ${name}, which Godot's template does not have`);
  (imports[module] ??= {})[name] = stub();
}
new WebAssembly.Instance(library, imports);
