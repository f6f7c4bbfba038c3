"""What Linux says of this device's power mode, clocks and heat. Other systems say nothing."""

from contextlib import suppress
from pathlib import Path

CPUS = Path("/sys/devices/system/cpu/cpufreq")
MODES = {
    "nvpmodel": Path("/var/lib/nvpmodel/status"),  # a Jetson's
    "profile": Path("/sys/firmware/acpi/platform_profile"),
    "governor": CPUS / "policy0/scaling_governor",
}
HOTTEST = 150  # some sensors give a limit, or a count, in place of a heat


def _numbers(parent: Path, name: str, unit: float) -> dict[str, float]:
    found = {}
    for path in sorted(parent.glob(f"*/{name}")):
        with suppress(OSError, ValueError):  # a sensor that sleeps
            found[path.parent.name] = int(path.read_bytes()) / unit
    return found


def power_mode() -> str | None:
    found = []
    for kind, path in MODES.items():
        with suppress(OSError, IndexError):
            found.append(f"{kind} {path.read_text().split()[0]}")
    return ", ".join(found) or None


def clocks_mhz() -> dict[str, float]:
    """Of each cluster of CPUs, and of GPUs and NPUs."""
    others = _numbers(Path("/sys/class/devfreq"), "cur_freq", 1e6)
    return _numbers(CPUS, "scaling_cur_freq", 1e3) | others


def temperature_c() -> float | None:
    """Of the hottest sensor."""
    heats = _numbers(Path("/sys/class/thermal"), "temp", 1e3).values()
    return max((heat for heat in heats if heat < HOTTEST), default=None)
