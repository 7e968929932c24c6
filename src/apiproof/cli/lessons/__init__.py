"""`apiproof lessons …`"""
