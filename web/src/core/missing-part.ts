/** A call was not made, because its code has not been loaded. */
export class MissingPart extends Error {
  override name = "MissingPart";
  readonly part: string;

  constructor(part: string) {
    super(`netloupe's part "${part}" has not been loaded`);
    this.part = part;
  }
}
