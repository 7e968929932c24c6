import numpy as np
import pint

ureg = pint.UnitRegistry(system="mks")

@ureg.wraps(ureg.second, ureg.meter, strict=True)
def period(length):
    return 2 * np.pi * np.sqrt(length / 9.81)

lengths = ureg.Quantity(np.array([25.0, 100.0]), "cm")
periods = period(lengths)
lengths.ito_base_units()

assert periods.units == ureg.second
assert np.allclose(periods.m_as("ms"), [1003, 2006], atol=1)
assert lengths.mean().magnitude == 0.625
