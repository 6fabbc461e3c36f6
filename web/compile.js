// Runs compile.py on Pyodide, so that the bytecode is that of the Python which the browser has.
import { readFile } from "node:fs/promises";
import { loadPyodide } from "pyodide";

const python = await loadPyodide();
python.mountNodeFS("/build", "build");
python.runPython(await readFile("compile.py", "utf-8"));
