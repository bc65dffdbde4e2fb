// Generated files of weights. Their data is a hole, so they take no room on the disk.
import fs from "node:fs";
import path from "node:path";
import { root } from "./models.ts";

const TENSORS = 1000;
const ALIGNMENT = 32;

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string) => Buffer.concat([uint64(value.length), Buffer.from(value)]);
const nameOf = (index: number) => `blk.${Math.floor(index / 10)}.part${index % 10}.weight`;

function ggufHeader(elements: number, tokens: number): Buffer {
  const [STRING, ARRAY, FLOAT32] = [8, 9, 0];
  const vocabulary = Array.from({ length: tokens }, (_, token) => text(`t${token}`));
  const key = [text("tokenizer.ggml.tokens"), uint32(ARRAY), uint32(STRING), uint64(tokens)];
  const tensors = Array.from({ length: TENSORS }, (_, index) => [
    text(nameOf(index)),
    uint32(1),
    uint64(elements),
    uint32(FLOAT32),
    uint64(index * elements * 4),
  ]);
  const start = [Buffer.from("GGUF"), uint32(3), uint64(TENSORS), uint64(1)];
  return Buffer.concat([start, key, vocabulary, tensors.flat()].flat());
}

function safetensorsHeader(elements: number): Buffer {
  const entries = Array.from({ length: TENSORS }, (_, index) => [
    nameOf(index),
    {
      dtype: "F32",
      shape: [elements],
      data_offsets: [index, index + 1].map((at) => at * elements * 4),
    },
  ]);
  return text(JSON.stringify(Object.fromEntries(entries)));
}

/** 1,000 float32 tensors of about so many bytes in all. */
export function weightFile(format: "gguf" | "safetensors", bytes: number, tokens = 0): string {
  const elements = Math.ceil(bytes / TENSORS / ALIGNMENT) * (ALIGNMENT / 4);
  const header = format === "gguf" ? ggufHeader(elements, tokens) : safetensorsHeader(elements);
  const padding = format === "gguf" ? ALIGNMENT : 0;
  const file = path.join(root, `build/bench/models/weights_${bytes}_${tokens}.${format}`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, header);
  fs.truncateSync(file, header.length + padding + TENSORS * elements * 4);
  return file;
}
