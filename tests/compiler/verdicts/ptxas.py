#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Asks NVIDIA's assembler which PTX is valid. Run it from the top of the source.

    ptxas.py mutate COUNT SEED [PATTERN]   verdicts on COUNT instructions made from each form
    ptxas.py judge                         new verdicts on the lines of standard input

A verdict is a line: + for valid or -, a version, a target, and an instruction for the end of
frame.ptx. In place of the instruction it may have what follows a text's header, and in place of
all three a whole text. Both of those start with a dot. Other lines are comments.
"""
import collections
import os
import random
import re
import subprocess
import sys
import tempfile

FRAME = open(os.path.join(os.path.dirname(__file__), "frame.ptx")).read()
BATCH = 150
VERSIONS = [23, 30, 31, 32, 40, 41, 42, 43, 50, 60, 61, 62, 63, 64, 65, *range(70, 79), *range(80, 89), 90]
# With the first version that has each.
TARGETS = {"20": 23, "30": 30, "32": 40, "35": 31, "50": 40, "52": 41, "53": 42, "60": 50, "61": 50,
           "70": 60, "72": 61, "75": 63, "80": 70,
           "86": 71, "89": 78, "90": 78, "90a": 80, "100": 86, "100a": 86, "100f": 88, "103a": 88,
           "103f": 88, "110a": 90, "110f": 90, "120": 87, "120a": 87, "120f": 88, "121a": 88}
REGISTERS = "p b8 b16 b32 b64 u8 u16 u32 u64 s16 s32 s64 f16 f16x2 f32 f64".split()
STRANGERS = REGISTERS * 2 + """0 1 3 16 33 256 -1 1.5 0f3f800000 0d3ff0000000000000 !p %tid.x
    %clock64 in_global in_shared place nowhere v2 v2.x v4 {b32,b32} {f32,f32,f32,f32} [b64] [u32+4]
    [f32] [16] [in_global] [in_shared+4] [in_const] [in_local] [in_param] in_global[1] p|p b32|p
    u32.b1 u32.h10 u32.b3210""".split()
TYPES = "b8 b16 b32 b64 u8 u16 u32 u64 s8 s16 s32 s64 f16 f16x2 bf16 bf16x2 tf32 f32 f64".split()
TYPE = re.compile(r"pred|[busf]\d+(x2)?|[bt]f\d+(x2)?|u?e\dm\d(x\d)?")
# The assembler overlooks these on instructions that have no use for them, or there are too many.
IGNORED = re.compile(r"m64n|acc::|b\dx16|(in)?finite|.*number|.*normal$|.*_dim|.*_mode$|global_|elem|"
                     r"rank|swizzle|interleave|.*ref$|pred")
# The assembler finds these only when it generates code, which takes longer.
NARROW_ADDRESS = re.compile(r"^(?!tcgen05).*(\[[bus]32[]+]|in_global)|^cvta.*u32 ")
HOLDERS = {"pred": "p", "s8": "b8", "bf16": "b16", "e2m1x2": "b8", "e2m1x4": "b16", "f32x2": "b64"}


def split(text, separator):
    return re.split(re.escape(separator) + r"(?![^\[]*\])", text)


class Instruction:
    """A random instance of a form of forms.h."""

    def __init__(self, form, retype):
        head, tail = (form + " ").split(" : ")
        self.needs, self.words = [], []
        for group in head.split():
            if group[0] == "?" and random.random() < 0.6:
                continue
            word, _, need = random.choice(group.lstrip("?").split("|")).partition("@")
            self.needs += [need] if need and need[0] != "<" else []
            self.words += [word] if word else []
        places = [at for at, word in enumerate(self.words) if TYPE.fullmatch(word)]
        if retype and places:
            self.words[random.choice(places)] = random.choice(TYPES)
        self.types = [word for word in self.words if TYPE.fullmatch(word)]
        self.operands = self.make_list(tail.split())

    def make_list(self, items):
        items = [item.rpartition(">") for item in items]
        return [self.make(item) for word, _, item in items
                if (word in self.words if word else item[0] != "?" or random.random() < 0.5)]

    def count(self, text):
        sizes = {"v": 1}
        for word in self.words:
            if re.fullmatch(r"([mnkvx]\d+)+", word):
                sizes.update((a.replace("x", "v"), int(b)) for a, b in re.findall(r"(\D)(\d+)", word))
            elif re.fullmatch(r"\dd", word):
                sizes.update(d=int(word[0]), o=int(word[0]) - 2)
        number, letters, divisor = re.fullmatch(r"(\d*)([a-z]*):?(\d*)", text).groups()
        count = int(number or 1)
        for letter in letters:
            count *= sizes[letter]
        return count // int(divisor or 1)

    def make(self, item):
        halves = split(random.choice(split(item, "/")), "|")
        if len(halves) > 1:
            return "|".join(self.make_list(halves))
        item = halves[0].lstrip("?=_^~%&.-")
        if re.fullmatch(r"\[\d\]", item):
            return "[b32]" if self.words[0].startswith("tcgen05") else "[b64]"
        if item[:1] == "[":
            return "[" + ",".join(self.make_list(item[1:-1].replace("?samplerref,", "").replace("/u32", "").split(","))) + "]"
        item, _, count = item.partition("*")
        name, has_values, values = item.partition("#")
        if has_values and (not name or random.random() < 0.5):
            return random.choice(re.findall(r"(?:^-)?\d+", values.split("%")[0])[:3] or ["8"])
        if name.isdigit():
            name = self.types[int(name)]
        elif name == "w":
            name = "b32" if "16" in self.types[0] else "b64"
        name = {"": "_", "label": "place", "texref": "texture", "surfref": "surface",
                "samplerref": "b64", **HOLDERS}.get(name, name)
        if TYPE.fullmatch(name) and name not in REGISTERS + ["b128"]:
            name = "b16" if re.search(r"m\dx2", name) else "b32"
        if count and (self.count(count) > 1 or count != "v"):
            return "{" + ",".join([name] * self.count(count)) + "}"
        return name

    def header(self):
        """The oldest that meets its needs."""
        version, target = 23, "20"
        for need in self.needs:
            first, *targets = need.split("/")
            version = max(version, int(first))
            choice = random.choice(targets or ["20"])
            if choice in TARGETS and (choice[-1] in "af" or (target.isdigit() and int(choice) > int(target))):
                target = choice
        return max(version, TARGETS[target]), target

    def mutate(self, vocabulary):
        words, operands = self.words, self.operands
        at = random.randrange(1, len(words) + 1)
        choice = random.randrange(10)
        if choice < 2:
            words.insert(at, random.choice(vocabulary[choice]))
        elif choice < 4:
            words[at:at + 1] = [random.choice(vocabulary[choice - 2])]
        elif choice == 4:
            del words[at:at + 1]
        elif choice == 5:
            words.insert(random.randrange(1, len(words) + 1), words.pop() if words[1:] else "uni")
        elif choice == 9:
            words.append(random.choice(words[1:] or ["uni"]))
        elif choice == 6 and operands and random.random() < 0.5:
            del operands[random.randrange(len(operands))]
        elif choice == 6 or not operands:
            operands.append(random.choice(REGISTERS))
        else:
            at = random.randrange(len(operands))
            operands[at] = (re.sub(r"\b[busf]\d\w*", random.choice(REGISTERS), operands[at])
                            if choice == 7 else random.choice(STRANGERS))


def words_of(form):
    return re.findall(r"(?:^|[ ?|])([\w:]+)", form.split(" :")[0].partition(" ")[2])


def mutants(count, pattern):
    program = os.environ.get("VGPU_BUILD", "build") + "/tests/ptx-verdicts"
    forms = subprocess.check_output([program, "--forms"], text=True).splitlines()
    family = collections.defaultdict(set)
    for form in forms:
        family[re.match(r"\w+", form)[0]].update(words_of(form))
    everything = sorted(word for word in set().union(*family.values()) if not IGNORED.match(word))
    for form in forms:
        if not re.match(pattern, form) or form.startswith(("call", "brx")):
            continue
        kin = sorted(family[re.match(r"\w+", form)[0]]) or everything
        for turn in range(count):
            instruction = Instruction(form, turn % 12 == 11)
            version, target = instruction.header()
            if turn % 6 == 1:
                version = max(VERSIONS[max(VERSIONS.index(version) - 1, 0)], TARGETS[target])
            elif turn % 6 == 2:
                target = random.choice(list(TARGETS))
                version = random.choice([90, random.choice([v for v in VERSIONS if v >= TARGETS[target]])])
            elif turn % 6:
                version, target = 90, target if target[-1] in "af" else "100a"
                if turn % 12 != 11:
                    instruction.mutate([kin, everything if random.random() < 0.5 else kin])
            yield "%.1f sm_%s %s %s" % (version / 10, target, ".".join(instruction.words),
                                        ",".join(instruction.operands))


def late_registers(line):
    """These need a later header than frame.ptx does."""
    return "".join(".reg .%s %s; " % (name, name) for name in ("b128", "f16x2") if name in line.partition(" ")[2])


def assemble(text, architecture):
    with tempfile.NamedTemporaryFile("w", suffix=".ptx") as file:
        file.write(text + "\n")
        file.flush()
        return subprocess.run(["ptxas", "-O0", "-arch=" + architecture, file.name, "-o", os.devnull],
                              capture_output=True, text=True, errors="replace")


def judge_instructions(version, target, lines, generate=False):
    """Returns an error or None for each. After a fatal error the assembler reads no further."""
    if not lines:
        return []
    start = ".version %s .target %s .address_size 64\n%s" % (version, target, FRAME)
    body = "".join("{%s%s;}\n" % (late_registers(line), line) for line in lines)
    architecture = target if len(target) > 5 else "sm_90"
    run = assemble(start + body + "}", architecture if generate else architecture.replace("sm", "compute"))
    errors = [None] * len(lines)
    for number, kind, error in re.findall(r"line (\d+); (error|fatal) *: (.*)", run.stderr):
        at = min(int(number) - start.count("\n") - 1, len(lines) - 1)
        if at < 0:
            run.stderr = ""
            break
        errors[at] = errors[at] or error
        if kind == "fatal":
            return (judge_instructions(version, target, lines[:at]) + [error] +
                    judge_instructions(version, target, lines[at + 1:]))
    if run.returncode == 0 or "aborted due to errors" in run.stderr:
        return errors
    if len(lines) == 1:
        return [errors[0] or "the assembler failed"]
    half = len(lines) // 2
    return judge_instructions(version, target, lines[:half]) + judge_instructions(version, target, lines[half:])


def judge(lines):
    """Yields each line with its error, or None."""
    batches = collections.defaultdict(list)
    for line in lines:
        version, target, rest = line.split(" ", 2)
        if line[0] != "." and rest[0] != ".":
            batches[version, target].append(rest)
            continue
        text = line if line[0] == "." else ".version %s .target %s .address_size 64 %s" % (version, target, rest)
        run = assemble(text, "sm_90" if "sm_90" in line or "sm_80" in line else "sm_75")
        yield line, run.stderr.partition("\n")[0] or "the assembler failed" if run.returncode else None
    for (version, target), batch in batches.items():
        for at in range(0, len(batch), BATCH):
            part = batch[at:at + BATCH]
            for line, error in zip(part, judge_instructions(version, target, part), strict=True):
                if not error and NARROW_ADDRESS.search(line):
                    error = judge_instructions(version, target, [line], True)[0]
                yield "%s %s %s" % (version, target, line), error


def main():
    if sys.argv[1:2] == ["mutate"] and len(sys.argv) > 3:
        random.seed(sys.argv[3])
        lines = dict.fromkeys(mutants(int(sys.argv[2]), "".join(sys.argv[4:])))
    elif sys.argv[1:] == ["judge"]:
        lines = [line[2:].rstrip("\n") for line in sys.stdin if line[0] in "+-"]
    else:
        sys.exit(__doc__)
    for line, error in judge(lines):
        print("-" if error else "+", line)


if __name__ == "__main__":
    main()
