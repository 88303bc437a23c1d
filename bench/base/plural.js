import { count } from "./numbers.js";

/** @param {number} amount @param {string} noun Its plural must be made by adding an s. */
export const plural = (amount, noun) => `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
