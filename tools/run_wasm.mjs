// Runs a program built for wasm32-unknown-unknown, which prints through `host.put_byte`.
// usage: node run_wasm.mjs PROGRAM.wasm
import { readFileSync } from "node:fs";

const printed = [];
const host = { put_byte: (byte) => printed.push(byte) };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
process.exitCode = instance.exports.main(0, 0);
process.stdout.write(Buffer.from(printed));
