files: {ready: ''}
