#!/usr/bin/env python3
"""Turns SPIRV-Headers' spirv.core.grammar.json into the tables that grammar.cc includes.

Usage: make_grammar.py GRAMMAR_JSON OUTPUT
"""

import json
import sys
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

CATEGORIES = {
    "Arithmetic": "kPure",
    "Bit": "kPure",
    "Composite": "kPure",
    "Conversion": "kPure",
    "Relational_and_Logical": "kPure",
    "Annotation": "kDeclaration",
    "Constant-Creation": "kDeclaration",
    "Debug": "kDeclaration",
    "Extension": "kDeclaration",
    "Mode-Setting": "kDeclaration",
    "@exclude": "kUnclassified",
    "Device-Side_Enqueue": "kUnclassified",
}


class Grammar:
    """Spells operands in the letters that grammar.cc explains."""

    def __init__(self, kinds: list[Entry]) -> None:
        self.kinds = {kind["kind"]: kind for kind in kinds}
        self.with_parameters = [
            kind
            for kind in kinds
            if any("parameters" in enumerant for enumerant in kind.get("enumerants", []))
        ]

    def letters(self, name: str) -> str:
        kind = self.kinds[name]
        if kind["category"] == "Composite":
            return "".join(self.letters(base) for base in kind["bases"])
        if kind["category"] == "Id":
            return "i"
        if kind in self.with_parameters:
            return chr(ord("A") + self.with_parameters.index(kind))
        return "s" if name == "LiteralString" else "l"

    def pattern(self, operands: list[Entry]) -> str:
        return "".join(
            ("*" if operand.get("quantifier") == "*" else "") + self.letters(operand["kind"])
            for operand in operands
        )

    def opcode_row(self, instruction: Entry) -> str:
        name, operands = instruction["opname"], instruction.get("operands", [])
        kinds = [operand["kind"] for operand in operands]
        has_type, has_result = "IdResultType" in kinds, "IdResult" in kinds
        least = 1 + sum("quantifier" not in operand for operand in operands)
        category = CATEGORIES.get(instruction.get("class", "@exclude"), "kEffect")
        if name.startswith("OpType"):
            category = "kType"
        arguments = self.pattern(operands[has_type + has_result :])
        return (
            f"{{{instruction['opcode']}, Category::{category}, {int(has_type)}, "
            f'{int(has_result)}, {least}, "{name}", "{arguments}"}},'
        )

    def enumerant_rows(self) -> list[str]:
        """The bits of the masks that take parameters, which no function has of other enums."""
        rows = {
            (self.letters(kind["kind"]), int(str(enumerant["value"]), 0)): self.pattern(
                enumerant.get("parameters", [])
            )
            for kind in self.with_parameters
            if kind["category"] == "BitEnum"
            for enumerant in kind["enumerants"]
        }
        return [f"{{'{kind}', {bit}U, \"{text}\"}}," for (kind, bit), text in sorted(rows.items())]


def main() -> None:
    source = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    grammar = Grammar(source["operand_kinds"])
    # An opcode may have several names. The first one stands.
    instructions = {entry["opcode"]: entry for entry in reversed(source["instructions"])}
    lines = [
        "constexpr OpcodeInfo kOpcodes[] = {",
        *(grammar.opcode_row(instructions[opcode]) for opcode in sorted(instructions)),
        "};",
        "constexpr MaskBit kMaskBits[] = {",
        *grammar.enumerant_rows(),
        "};",
    ]
    output = Path(sys.argv[2])
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
