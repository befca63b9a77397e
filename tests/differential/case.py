"""What a generator makes: a program, and the output that its own evaluator expects of it."""

from dataclasses import dataclass, field


@dataclass
class Case:
    text: str
    # All that the program prints, a line each.
    expected: list[str]
    # Options of the runner, such as --map-to-gpu.
    options: list[str] = field(default_factory=list)

    def as_test(self) -> str:
        """Returns a file for `mlir-gpu-runner test` that passes on the expected output alone."""
        assert self.expected, "a case must print something"
        lines = [f"// ARGS: {' '.join(self.options)}"] if self.options else []
        lines.append("// CHECK-NOT: {{.}}")
        for number, line in enumerate(self.expected):
            lines.append(f"// CHECK{'-NEXT' if number else ''}: {{{{^}}}}{line}{{{{$}}}}")
        lines.append("// CHECK-NOT: {{.}}")
        return "\n".join([*lines, self.text])
