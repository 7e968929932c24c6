import pint

ureg = pint.UnitRegistry(autoconvert_offset_to_baseunit=True)
ureg.define("pallet = 48 * 25 * kilogram")
water = pint.Context("water")
density = ureg.Quantity(1000, "kg/m**3")
water.add_transformation("[mass]", "[volume]", lambda ureg, x: x / density)
ureg.add_context(water)
with ureg.context("water"):
    volume = (2 * ureg.pallet).to("liter")
frequency = (500 * ureg.nm).to("THz", "spectroscopy")

assert round(volume.magnitude) == 2400
assert round(frequency.magnitude) == 600
assert ureg.pallet.is_compatible_with("pound")
