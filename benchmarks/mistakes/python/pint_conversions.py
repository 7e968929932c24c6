import pint

ureg = pint.UnitRegistry()
ureg.formatter.default_format = "~P"
speed = (42.195 * ureg.kilometer) / ureg.Quantity(3, "hour")
body = ureg.Quantity(37, ureg.degC)
power = ureg("1500000 W").to_compact()

assert round(speed.to("m/s").magnitude, 2) == 3.91
assert speed.check("[length] / [time]")
assert round(body.m_as("degF"), 1) == 98.6
assert f"{power:.1f~P}" == "1.5 MW"
