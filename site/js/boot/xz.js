// A file of its own, which keeps the decoder out of the first screen and out of a start from a snapshot.
export { XzReadableStream } from "xz-decompress";
