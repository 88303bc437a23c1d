export * from "./cjs/stdout.cjs";
