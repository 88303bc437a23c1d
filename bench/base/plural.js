import { count } from "./numbers.js";

/** @param {number} amount @param {string} noun One whose plural ends in a plain s. */
export const plural = (amount, noun) => `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
