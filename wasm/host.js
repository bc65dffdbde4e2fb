// The functions of src/io/decimal.h, src/io/on_demand.h and memory.cpp, as an Emscripten library.
addToLibrary({
  netloupe_print_decimal__deps: ["$stringToUTF8"],
  netloupe_print_decimal: (number, digits, out) => {
    const trimmed = (text) => (text.includes(".") ? text.replace(/\.?0*$/, "") : text);
    const [mantissa, power] = number.toExponential(digits - 1).split("e");
    const isPlain = Number(power) >= -4 && Number(power) < digits;
    const text = isPlain
      ? trimmed(number.toPrecision(digits))
      : `${trimmed(mantissa)}e${power[0]}${power.slice(1).padStart(2, "0")}`;
    stringToUTF8(text, out, 32);
  },

  netloupe_parse_decimal__deps: ["$UTF8ToString"],
  netloupe_parse_decimal: (text, size) => Number(UTF8ToString(text, size)),

  netloupe_require_extras: () => Module.requireExtras(),

  // No wide string crosses the seam, so the glue does without their converters.
  _embind_register_std_wstring: (_type, _size, _name) => {},
  _embind_register_std_wstring__deps: [],

  // Every type on the seam is registered, so none has to be named in a message. No timer is ever set.
  $getTypeName: (type) => `type ${type}`,
  $getTypeName__deps: [],
  $throwUnboundTypeError: (message) => {
    throw new Error(message);
  },
  $throwUnboundTypeError__deps: [],
  _setitimer_js: (_which, _milliseconds) => 0,
  _setitimer_js__deps: [],

  netloupe_out_of_memory: () => {
    throw new Error("it ran out of memory");
  },
});
