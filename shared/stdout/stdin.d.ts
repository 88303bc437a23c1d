export * from "./cjs/stdin.cjs";
