"""The seccomp filter of each processor, run in a small interpreter rather than a kernel."""

import errno
import struct

import pytest

from knn_course.instructor.sandbox import kernel, seccomp

EPERM, ENOSYS = seccomp.FAIL_WITH | errno.EPERM, seccomp.FAIL_WITH | errno.ENOSYS
each_processor = pytest.mark.parametrize("processor", kernel.PROCESSORS)


def verdict(program, architecture, number, arguments=(0,) * 6):
    data = struct.pack("=IIQ6Q", number, architecture, 0, *arguments)
    instructions = seccomp.INSTRUCTION.iter_unpack(program)
    for code, if_true, if_false, value in instructions:
        if code == seccomp.RETURN:
            return value
        if code == seccomp.LOAD:
            (held,) = struct.unpack_from("=I", data, value)
        elif code == seccomp.AND:
            held &= value
        else:
            true = held == value if code == seccomp.IF_EQUAL else held >= value
            for _ in range(if_true if true else if_false):
                next(instructions)
    raise AssertionError("ran off the end")


def test_every_listed_call_exists():
    assert {*seccomp.ALLOWED, *seccomp.ALLOWED_IF} <= kernel.call_numbers("x86_64").keys()


@each_processor
def test_only_listed_calls_are_allowed(processor):
    program, architecture = seccomp.build_filter(processor), kernel.PROCESSORS[processor][1]
    for name, number in kernel.call_numbers(processor).items():
        if name in seccomp.ALLOWED_IF:
            position, mask, values = seccomp.ALLOWED_IF[name]
            for value in [*values, 0, 1, 0x21, 0o1000, 0xFFFFFFFF]:
                arguments = [value if i == position else 0 for i in range(6)]
                expected = seccomp.ALLOW if value & mask in values else EPERM
                assert verdict(program, architecture, number, arguments) == expected, name
        else:
            expected = [seccomp.ALLOW] if name in seccomp.ALLOWED else [EPERM, ENOSYS]
            assert verdict(program, architecture, number) in expected, name


@each_processor
def test_calls_by_another_convention_fail(processor):
    program, architecture = seccomp.build_filter(processor), kernel.PROCESSORS[processor][1]
    i386, x32_bit = 0x40000003, 0x40000000
    assert verdict(program, i386, 1) == seccomp.KILL
    assert verdict(program, architecture, x32_bit | 1) == ENOSYS
