"""`apiproof issue …`"""
