export const MEGABYTE = 1024 * 1024;

export const MAX_CHANGED_FILES = 2000;
export const MAX_DIFF_BYTES = 20 * MEGABYTE;
export const MAX_FILE_DIFF_BYTES = 1 * MEGABYTE;

/** Data and test snapshots past this size cost much and tell a reviewer little. */
export const MAX_DATA_DIFF_BYTES = MEGABYTE / 8;

/** A larger file is never read into memory. */
export const MAX_FILE_BYTES = 8 * MEGABYTE;
